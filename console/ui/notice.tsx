import type { ComponentChildren, JSX } from 'preact';
import type { Tone } from './badge.tsx';
import { Icon, type IconName } from './icon.tsx';

interface NoticeProps {
  tone: Tone;
  icon?: IconName;
  title?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

const ICONS: Record<Tone, IconName> = { good: 'check', busy: 'spinner', warn: 'warning', bad: 'cross', quiet: 'info' };

export function Notice({ tone, icon = ICONS[tone], title, actions, children }: NoticeProps): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name={icon} />
      <div class="notice-text">
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
      {actions}
    </div>
  );
}
