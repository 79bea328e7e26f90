import { KeyIcon } from '@primer/octicons-react';
import { useState } from 'react';
import { act } from '../data/act.ts';
import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { counted, date, sentence } from '../text/format.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/choices.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import type { Subject } from './subject.ts';

const GRANTS = graphql(
  'query Grants($id: String) { agentAccess grants(sessionId: $id) { id name project status expiresAt readCount } }',
);
const SWITCH = graphql('mutation SetAgentAccess($enabled: Boolean!) { setAgentAccess(enabled: $enabled) }');
const GRANT = graphql(
  'mutation Grant($sessionId: String, $project: String, $name: String) { grantAccess(sessionId: $sessionId, project: $project, name: $name) { key } }',
);
const REVOKE = graphql('mutation Revoke($id: Int!) { revokeGrant(id: $id) { id } }');

function NewKey({ session: { id, project } }: { session: Subject }) {
  const [name, setName] = useState('');
  const [reach, setReach] = useState('');
  const [key, setKey] = useState<string>();

  async function issue(): Promise<void> {
    const { grantAccess } = await act(GRANT, {
      ...(reach ? { project: reach } : { sessionId: id }),
      name: name || null,
    });
    setKey(grantAccess.key);
    setName('');
  }

  return (
    <>
      <div className="row wrap">
        <input
          className="field grow"
          aria-label="Name of the key"
          placeholder="Name"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <Select
          label="What the key opens"
          value={reach}
          onChange={setReach}
          options={[['', 'This session'], ...(project ? [[project.path, `All of ${project.name}`] as const] : [])]}
        />
        <Button look="primary" onClick={issue}>
          Issue key
        </Button>
      </div>
      {key && (
        <Notice tone="good" icon={KeyIcon} action={<CopyButton text={key} label="Copy the key" />}>
          <output className="mono" aria-label="The new key">
            {key}
          </output>
          <p className="small muted">
            Shown once. The agent sends it as <code>X-Hookline-Threads-Key</code>, or over stdio as{' '}
            <code>HOOKLINE_THREADS_KEY</code>.
          </p>
        </Notice>
      )}
    </>
  );
}

function Grants({ session }: { session: Subject }) {
  return (
    <Loaded query={useQuery(GRANTS, { id: session.id })}>
      {({ agentAccess, grants }) => (
        <>
          <div className="row">
            <p className="grow muted">
              A key lets another agent read this conversation over MCP for 30 days. Agent access is{' '}
              <strong>{agentAccess ? 'on' : 'off'}</strong> for all your sessions{!agentAccess && ', so no key works'}.
            </p>
            <Button look={agentAccess ? 'plain' : 'primary'} onClick={() => act(SWITCH, { enabled: !agentAccess })}>
              {agentAccess ? 'Turn off' : 'Turn on'}
            </Button>
          </div>
          {agentAccess && <NewKey session={session} />}
          {grants.length > 0 && (
            <ul className="panel list" aria-label="Keys">
              {grants.map(({ id, name, project, status, expiresAt, readCount }) => (
                <li key={id} className="row">
                  <div className="grow">
                    <strong>{name ?? `Key ${id}`}</strong>
                    <div className="facts">
                      <span>{project ? 'The whole project' : 'This session'}</span>
                      <span>{counted(readCount, 'read')}</span>
                      {status === 'ACTIVE' && expiresAt && <span>Until {date(expiresAt)}</span>}
                    </div>
                  </div>
                  {status === 'ACTIVE' ? (
                    <Button look="danger" onClick={() => act(REVOKE, { id })}>
                      Revoke
                    </Button>
                  ) : (
                    <Badge>{sentence(status)}</Badge>
                  )}
                </li>
              ))}
            </ul>
          )}
        </>
      )}
    </Loaded>
  );
}

export function AgentAccess({ session }: { session: Subject }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button look="quiet" icon={KeyIcon} aria-label="Agent access" onClick={() => setOpen(true)}>
        <span className="wide-only">Agent access</span>
      </Button>
      {isOpen && (
        <Dialog title="Agent access" onClose={() => setOpen(false)}>
          <Grants session={session} />
        </Dialog>
      )}
    </>
  );
}
