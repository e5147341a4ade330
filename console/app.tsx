import type { JSX } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { messageOf, readHosting } from './api.ts';
import { EditorPage } from './editor/page.tsx';
import { FleetPage } from './fleet/page.tsx';
import { useLive } from './live.ts';
import { OperationPage } from './operation/page.tsx';
import { ResourcePage } from './resource/page.tsx';
import { useAddress } from './routing.ts';
import { Notice } from './ui/notice.tsx';
import { NotFound } from './ui/page.tsx';

const RESOURCE_PAGE = /^\/resources\/(?<name>[a-z0-9-]+)(?:\/(?<edit>edit)|\/operations\/(?<id>[\w-]+))?\/?$/;

function CurrentPage({ address, deployed }: { address: URL; deployed: boolean }): JSX.Element {
  const [error] = useErrorBoundary();
  const { pathname, searchParams } = address;
  const { name, edit, id } = RESOURCE_PAGE.exec(pathname)?.groups ?? {};
  if (error) {
    return (
      <Notice tone="bad" title="This page cannot be shown">
        {messageOf(error)}
      </Notice>
    );
  }
  if (pathname === '/') return <FleetPage query={searchParams} />;
  if (pathname === '/new') return <EditorPage />;
  if (!name) return <NotFound>The console has no page at this address.</NotFound>;
  if (edit) return <EditorPage name={name} planAtOnce={searchParams.has('plan')} />;
  return id ? <OperationPage name={name} id={id} deployed={deployed} /> : <ResourcePage name={name} />;
}

export function App(): JSX.Element {
  const address = useAddress();
  const { value: hosting } = useLive({ read: readHosting, pause: () => undefined });
  return (
    <>
      <header class="masthead">
        <a class="brand" href="/">
          <img src="/icon.svg" alt="" width={26} height={26} />
          Drover
        </a>
        {hosting && <span class="plane">{hosting.deployed?.replace('https://', '') ?? 'Local stack'}</span>}
      </header>
      <main>
        <CurrentPage key={address.pathname} address={address} deployed={Boolean(hosting?.deployed)} />
      </main>
    </>
  );
}
