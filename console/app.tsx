import type { JSX } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { AccountsPage } from './accounts/page.tsx';
import { api, messageOf, readHosting } from './api.ts';
import { ApprovalPage, ApprovalsPage } from './approvals/page.tsx';
import { Caller } from './caller.ts';
import { CostPage } from './cost/page.tsx';
import { FleetPage } from './fleet/page.tsx';
import { HistoryPage } from './history/page.tsx';
import { useOnce } from './live.ts';
import { Masthead } from './masthead.tsx';
import { OperationPage } from './operation/page.tsx';
import { ResourcePage } from './resource/page.tsx';
import { useAddress } from './routing.ts';
import { SecretsPage } from './secrets/page.tsx';
import { Notice } from './ui/notice.tsx';
import { Freshness, NotFound } from './ui/page.tsx';

const RESOURCE_PAGE = /^\/resources\/(?<name>[a-z0-9-]+)(?:\/(?<edit>edit)|\/operations\/(?<id>[\w-]+))?\/?$/;
const APPROVAL_PAGE = /^\/approvals\/(?<id>[\w-]+)$/;

/** The editor is larger than all the other pages together, so it loads only when it is opened. */
function LazyEditor(props: { name?: string; query: URLSearchParams }): JSX.Element {
  const loading = useOnce(() => import('./editor/page.tsx'));
  return loading.value ? <loading.value.EditorPage {...props} /> : <Freshness reading={loading} />;
}

function CurrentPage({ address, deployed }: { address: URL; deployed: boolean }): JSX.Element {
  const [error] = useErrorBoundary();
  const { pathname, searchParams: query } = address;
  if (error) {
    return (
      <Notice tone="bad" title="This page cannot be shown">
        {messageOf(error)}
      </Notice>
    );
  }
  if (pathname === '/') return <FleetPage query={query} />;
  if (pathname === '/new') return <LazyEditor query={query} />;
  if (pathname === '/approvals') return <ApprovalsPage />;
  if (pathname === '/cost') return <CostPage query={query} />;
  if (pathname === '/history') return <HistoryPage query={query} />;
  if (pathname === '/secrets') return <SecretsPage />;
  if (pathname === '/accounts') return <AccountsPage />;
  const approval = APPROVAL_PAGE.exec(pathname)?.groups?.id;
  if (approval) return <ApprovalPage id={approval} />;
  const { name, edit, id } = RESOURCE_PAGE.exec(pathname)?.groups ?? {};
  if (!name) return <NotFound>The console has no page at this address.</NotFound>;
  if (edit) return <LazyEditor name={name} query={query} />;
  return id ? <OperationPage name={name} id={id} deployed={deployed} /> : <ResourcePage name={name} />;
}

export function App(): JSX.Element {
  const address = useAddress();
  const { value: hosting } = useOnce(readHosting);
  const { value: caller } = useOnce(() => api.getCaller());
  return (
    <Caller.Provider value={caller}>
      <Masthead path={address.pathname} hosting={hosting} />
      <main>
        <CurrentPage key={address.pathname} address={address} deployed={Boolean(hosting?.deployed)} />
      </main>
    </Caller.Provider>
  );
}
