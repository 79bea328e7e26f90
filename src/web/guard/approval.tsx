import { CheckIcon, XIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { useState } from 'react';
import { act } from '../data/act.ts';
import { graphql } from '../data/graphql.ts';
import { Code } from '../text/code.tsx';
import { Diff } from '../text/diff.tsx';
import { indentedJson, shortId } from '../text/format.ts';
import { spelledOut } from '../text/visible.ts';
import { Button } from '../ui/button.tsx';
import { Until } from '../ui/time.tsx';
import { toast } from '../ui/toasts.tsx';

export const APPROVAL = graphql(
  'fragment Approval on Approval { id agentId toolName command diff input cwd rule expiresAt answerable mayBeAnswered waiting }',
);
const APPROVE = graphql('mutation Approve($id: String!) { approve(id: $id) { id } }');
const DENY = graphql('mutation Deny($id: String!, $reason: String) { deny(id: $id, reason: $reason) { id } }');

/** What a call sets beside its command, such as a host, or leave to run outside the sandbox. */
const besideCommand = (input: string, command: string): string[] =>
  Object.entries(JSON.parse(input) ?? {})
    .filter(([, value]) => value !== command)
    .map(([name, value]) => spelledOut(`${name}: ${JSON.stringify(value)}`));

function Request({ approval: { command, diff, input, cwd } }: { approval: ResultOf<typeof APPROVAL> }) {
  if (diff) return <Diff text={diff} />;
  if (!input) return <p>Its client asked without the call's input, so only the tool is known.</p>;
  if (!command) return <Code text={indentedJson(input)} language="json" />;
  return (
    <>
      {/* To a shell, a backslash before CRLF does not continue the line. */}
      <Code text={spelledOut(command)} language="shell" />
      <div className="small muted approval-settings">
        {cwd && (
          <p>
            in <span className="mono">{spelledOut(cwd)}</span>
          </p>
        )}
        {besideCommand(input, command).map((setting) => (
          <p key={setting} className="mono">
            {setting}
          </p>
        ))}
      </div>
    </>
  );
}

/** A call that waits for a person. All of it is on show: nothing that would be approved is folded away. */
export function Approval({ approval }: { approval: ResultOf<typeof APPROVAL> }) {
  const { id, agentId, toolName, rule, expiresAt, answerable, mayBeAnswered, waiting } = approval;
  const [reason, setReason] = useState('');

  async function approve(): Promise<void> {
    await act(APPROVE, { id });
    toast({
      tone: 'good',
      title: 'Approved',
      lines: waiting ? [] : ['The call goes through when the agent tries it again.'],
    });
  }

  async function deny(): Promise<void> {
    await act(DENY, { id, reason: reason || null });
    toast({ tone: 'info', title: 'Denied' });
  }

  return (
    <div className="approval tone-warn">
      <div className="row wrap">
        <span className="grow">
          <strong>{toolName ?? 'A call'}</strong>
          {agentId && ` from subagent ${shortId(agentId)}`}
          <span className="muted"> · {rule ? `rule “${rule}”` : 'the client asks for permission'}</span>
        </span>
        {answerable && (
          <span className="small muted fixed">
            expires in <Until at={expiresAt} />
          </span>
        )}
      </div>
      <Request approval={approval} />
      {answerable ? (
        <div className="row">
          <Button look="primary" icon={CheckIcon} onClick={approve}>
            Approve
          </Button>
          <Button icon={XIcon} onClick={deny}>
            Deny
          </Button>
          <input
            className="field grow"
            aria-label="Reason, if you deny"
            placeholder="Reason, if you deny"
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
        </div>
      ) : (
        <p>
          Answer this in its terminal. To answer here, set <code>remote_approvals</code> in config.toml.
        </p>
      )}
      {mayBeAnswered && <p className="small muted">Its terminal asks too, and may have been answered already.</p>}
    </div>
  );
}
