import { LawIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';
import { Code } from '../text/code.tsx';
import { Ticks } from '../text/ticks.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Empty } from '../ui/empty.tsx';
import { Notice } from '../ui/notice.tsx';
import { ActionBadge } from './action-badge.tsx';

export const RULE_FILE = graphql(
  'fragment RuleFile on RuleFile { path text isUnusable rules { name action line } mistakes { line message } }',
);
type RuleFile = ResultOf<typeof RULE_FILE>;

export const Mistakes = ({ mistakes }: Pick<RuleFile, 'mistakes'>) =>
  mistakes.map(({ line, message }) => (
    <Notice key={`${line} ${message}`} tone="bad">
      Line {line}: <Ticks text={message} />
    </Notice>
  ));

/** From a rule's first line up to the next table. */
const textOfRule = (text: string, line: number) =>
  text
    .split('\n')
    .slice(line - 1)
    .join('\n')
    .split(/\n(?=#|\s*\[)/)[0]
    ?.trim() ?? '';

export function RuleFiles({ files }: { files: RuleFile[] }) {
  if (files.every(({ rules, mistakes }) => rules.length + mistakes.length === 0)) {
    return (
      <Empty icon={LawIcon} title="No rules yet">
        <p>
          <code>hookline rules init</code> writes a starter set.
        </p>
      </Empty>
    );
  }
  return files.map(({ path, text, rules, mistakes, isUnusable }) => (
    <div key={path} className="list">
      <div className="stack tight">
        <span className="mono muted">{path}</span>
        <Mistakes mistakes={mistakes} />
        {mistakes.length > 0 && (
          <p>
            {isUnusable
              ? 'Calls that the file might forbid are denied until it is corrected.'
              : 'The last good rules stay in force.'}
          </p>
        )}
      </div>
      {rules.map(({ name, action, line }) => (
        <Disclosure
          key={line}
          summary={
            <>
              <span className="grow">{name}</span>
              <ActionBadge action={action} />
            </>
          }
        >
          <Code text={textOfRule(text, line)} language="toml" />
        </Disclosure>
      ))}
    </div>
  ));
}
