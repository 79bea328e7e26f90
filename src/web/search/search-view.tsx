import { SearchIcon } from '@primer/octicons-react';
import { useEffect, useEffectEvent, useState } from 'react';
import { useParameters } from '../data/use-parameters.ts';
import { ClientFilter, PeriodFilter, ProjectFilter, startOfPeriod } from '../sessions/filters.tsx';
import { shortId } from '../text/format.ts';
import { Button } from '../ui/button.tsx';
import { chosen, Segments, Select } from '../ui/choices.tsx';
import { Empty } from '../ui/empty.tsx';
import { Page } from '../ui/page.tsx';
import { Results, ROLES } from './results.tsx';

const MODES = [
  ['', 'Words'],
  ['SUBSTRING', 'Substring'],
  ['REGEX', 'Regex'],
] as const;
const ROLE_OPTIONS = [['', 'Anywhere'], ...(Object.entries(ROLES) as [keyof typeof ROLES, string][])] as const;
const TYPING_PAUSE_MS = 200;

/** Passes on what was typed once the typing pauses. */
function SearchField({
  value = '',
  onChange,
  ...rest
}: {
  value?: string;
  onChange: (text: string) => void;
  className: string;
  placeholder: string;
  autoFocus?: boolean;
}) {
  const [draft, setDraft] = useState<string>();
  const commit = useEffectEvent((text: string) => {
    onChange(text);
    setDraft(undefined);
  });
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => commit(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  return (
    <input
      type="search"
      aria-label={rest.placeholder}
      spellCheck={false}
      value={draft ?? value}
      onChange={({ target }) => setDraft(target.value)}
      {...rest}
    />
  );
}

export function SearchView() {
  const [given, change] = useParameters('q', 'mode', 'project', 'client', 'role', 'tool', 'days', 'session');
  const { q, project, client, tool, days, session } = given;
  const [mode, role] = [chosen(MODES, given.mode), chosen(ROLE_OPTIONS, given.role)];
  const filter = { project, client, tool, role: role || undefined, since: startOfPeriod(days), sessionId: session };
  return (
    <Page title="Search">
      <search className="stack">
        <SearchField
          className="field large"
          placeholder="Search prompts, replies, commands and output"
          autoFocus
          value={q}
          onChange={(text) => change({ q: text })}
        />
        <div className="row wrap">
          <Segments label="Match" options={MODES} value={mode} onChange={(value) => change({ mode: value })} />
          <Select
            label="Kind of text"
            options={ROLE_OPTIONS}
            value={role}
            onChange={(value) => change({ role: value })}
          />
          <ProjectFilter value={project} onChange={(value) => change({ project: value })} />
          <ClientFilter value={client} onChange={(value) => change({ client: value })} />
          <PeriodFilter value={days} onChange={(value) => change({ days: value })} />
          <SearchField
            className="field tool-field"
            placeholder="Tool name"
            value={tool}
            onChange={(text) => change({ tool: text })}
          />
          {session && <Button onClick={() => change({ session: '' })}>Only session {shortId(session)} ×</Button>}
        </div>
      </search>
      <div className="panel list">
        {q?.trim() ? (
          <Results key={JSON.stringify(given)} request={{ query: q, mode: mode || 'WORDS', filter }} />
        ) : (
          <Empty icon={SearchIcon} title="Search every session">
            <p>
              Words match in any order, and <code>"a phrase"</code> as written. Substring finds part of a word.
            </p>
          </Empty>
        )}
      </div>
    </Page>
  );
}
