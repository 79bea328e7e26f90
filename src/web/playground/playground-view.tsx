import { CodeIcon, PlayIcon, SquareFillIcon } from '@primer/octicons-react';
import { type KeyboardEvent, useEffect, useState } from 'react';
import { streamAnswers } from '../data/request.ts';
import { createSignal, useSignal } from '../data/signal.ts';
import { Code } from '../text/code.tsx';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/choices.tsx';
import { Empty } from '../ui/empty.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { SchemaExplorer } from './schema-explorer.tsx';

const MAX_SHOWN_MESSAGES = 50;
const EXAMPLES = {
  'Latest events': '{\n  hooks(limit: 5) {\n    eventType\n    toolName\n    recordedAt\n  }\n}',
  'Live sessions': '{\n  sessions(live: true) {\n    id\n    title\n    state\n    costUsd\n  }\n}',
  Search: '{\n  search(query: "npm test", limit: 5) {\n    sessionId\n    snippet\n  }\n}',
  'Follow events': 'subscription {\n  hookRecorded {\n    eventName\n    toolName\n    sessionId\n  }\n}',
};
const EXAMPLE_OPTIONS = [
  ['', 'Examples'] as const,
  ...Object.entries(EXAMPLES).map(([name, text]) => [text, name] as const),
];

/** In memory only: an operation can quote the record, and a browser's storage is not encrypted. */
const operation = createSignal(EXAMPLES['Latest events']);

function variablesIn(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch {
    throw new Error('The variables are not valid JSON.');
  }
}

export function PlaygroundView() {
  const query = useSignal(operation);
  const [variables, setVariables] = useState('');
  const [answers, setAnswers] = useState<unknown[]>([]);
  const [running, setRunning] = useState<AbortController>();
  useEffect(() => () => running?.abort(), [running]);

  async function run(): Promise<void> {
    const ending = new AbortController();
    const show = (answer: unknown) => setAnswers((earlier) => [answer, ...earlier].slice(0, MAX_SHOWN_MESSAGES));
    setAnswers([]);
    setRunning(ending);
    try {
      await streamAnswers({ query, variables: variablesIn(variables) }, ending.signal, show);
    } catch (error) {
      if (!ending.signal.aborted) show({ errors: [{ message: (error as Error).message }] });
    }
    setRunning((current) => (current === ending ? undefined : current));
  }

  const runOnShortcut = ({ key, ctrlKey, metaKey }: KeyboardEvent) => key === 'Enter' && (ctrlKey || metaKey) && run();
  return (
    <Page title="GraphQL playground" summary="It acts on your real record, mutations included.">
      <div className="playground">
        <Panel
          title="Operation"
          actions={<Select label="Examples" options={EXAMPLE_OPTIONS} value="" onChange={operation.set} />}
        >
          <div className="panel-body stack">
            <textarea
              className="field"
              aria-label="Operation"
              rows={16}
              spellCheck={false}
              value={query}
              onKeyDown={runOnShortcut}
              onChange={({ target }) => operation.set(target.value)}
            />
            <textarea
              className="field"
              aria-label="Variables"
              placeholder="Variables, as JSON"
              rows={3}
              spellCheck={false}
              value={variables}
              onKeyDown={runOnShortcut}
              onChange={({ target }) => setVariables(target.value)}
            />
            <div className="row">
              <Button look="primary" icon={PlayIcon} onClick={() => void run()}>
                Run
              </Button>
              {running && (
                <Button icon={SquareFillIcon} onClick={() => running.abort()}>
                  Cancel
                </Button>
              )}
              <span className="muted small wide-only">
                <kbd>Ctrl</kbd> <kbd>Enter</kbd>
              </span>
            </div>
          </div>
        </Panel>
        <Panel title="Response" hint={answers.length > 1 && 'Newest first'}>
          {answers.length === 0 ? (
            <Empty icon={CodeIcon} title={running ? 'Waiting for an answer' : 'Run an operation'} />
          ) : (
            <div className="panel-body">
              <Code
                text={answers.map((answer) => JSON.stringify(answer, null, 2)).join('\n')}
                language="json"
                lines={500}
              />
            </div>
          )}
        </Panel>
        <SchemaExplorer onPick={operation.set} />
      </div>
    </Page>
  );
}
