import { graphql } from '../data/graphql.ts';
import { useParameters } from '../data/use-parameters.ts';
import { useQuery } from '../data/use-query.ts';
import { ProjectFilter } from '../sessions/filters.tsx';
import { count, counted, usd } from '../text/format.ts';
import { chosen, Segments } from '../ui/choices.tsx';
import { Figure, Figures, Meter } from '../ui/figures.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { CONTROL, ControlsInForce } from './controls-in-force.tsx';
import { DecisionLog } from './decision-log.tsx';
import { RULE_FILE, RuleFiles } from './rule-files.tsx';
import { RuleTrial } from './rule-trial.tsx';

const GUARD = graphql(
  `query Guard($project: String) {
    controls(ownOnly: true) { ...Control }
    dailyBudget { spentUsd ceilingUsd isNear unpricedModels }
    ruleFiles(project: $project) { ...RuleFile limits { sessionUsd repeatedCall } }
  }`,
  [CONTROL, RULE_FILE],
);
const TABS = [
  ['', 'Decisions'],
  ['rules', 'Rules'],
] as const;
const NO_LIMIT = <span className="muted">None</span>;

/** A project's file can only tighten a limit. */
function tightest(limits: (number | null)[], format: (limit: number) => string) {
  const limit = Math.min(...limits.map((each) => each ?? Infinity));
  return limit === Infinity ? NO_LIMIT : format(limit);
}

export function GuardView() {
  const [{ tab, project }, change] = useParameters('tab', 'project');
  const query = useQuery(GUARD, { project }, { live: { everyMs: 1000 }, keepPrevious: true });
  return (
    <Page
      title="Guard"
      actions={
        <Segments
          label="Show"
          options={TABS}
          value={chosen(TABS, tab)}
          onChange={(value) => change({ tab: value, project: '' })}
        />
      }
    >
      <Loaded query={query}>
        {({ controls, dailyBudget: daily, ruleFiles }) => {
          const mistakes = ruleFiles.flatMap((file) => file.mistakes).length;
          return (
            <>
              <Figures>
                <Figure
                  label="Rules"
                  hint={
                    mistakes > 0 ? (
                      <span className="text-bad">{counted(mistakes, 'mistake')} in the file</span>
                    ) : (
                      'Checked before every call'
                    )
                  }
                >
                  {count(ruleFiles.flatMap((file) => file.rules).length)}
                </Figure>
                <Figure
                  label="Daily limit"
                  hint={
                    daily ? (
                      <span className="row">
                        {usd(daily.spentUsd)}
                        {daily.unpricedModels.length > 0 && '+'} spent
                        <span className="grow">
                          <Meter share={daily.spentUsd / daily.ceilingUsd} tone={daily.isNear ? 'warn' : 'info'} />
                        </span>
                      </span>
                    ) : (
                      'Set daily_usd in rules.toml'
                    )
                  }
                >
                  {daily ? usd(daily.ceilingUsd) : NO_LIMIT}
                </Figure>
                <Figure label="Session limit" hint="Cost that stops one session">
                  {tightest(
                    ruleFiles.map(({ limits }) => limits.sessionUsd),
                    usd,
                  )}
                </Figure>
                <Figure label="Loop limit" hint="Identical calls in a row">
                  {tightest(
                    ruleFiles.map(({ limits }) => limits.repeatedCall),
                    count,
                  )}
                </Figure>
              </Figures>
              {controls.length > 0 && (
                <Panel title="Stops and pauses in force">
                  <div className="panel-body stack tight">
                    <ControlsInForce controls={controls} />
                  </div>
                </Panel>
              )}
              {tab === 'rules' ? (
                <div className="columns">
                  <Panel
                    title="Rules in force"
                    actions={
                      <ProjectFilter
                        none="Your own rules"
                        value={project}
                        onChange={(value) => change({ project: value })}
                      />
                    }
                  >
                    <RuleFiles files={ruleFiles} />
                  </Panel>
                  <RuleTrial />
                </div>
              ) : (
                <DecisionLog />
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
