import type { Rule } from '../../../guard/rules/compile-rule.ts';
import { type Limits, RULE_ACTIONS, type RuleMistake } from '../../../guard/rules/parse-rules.ts';
import type { RuleFile } from '../../../guard/rules/rulebook.ts';
import { type RuleMatch, type RuleTrial, tryRules } from '../../../guard/try-rules.ts';
import { userHome } from '../../../home/home.ts';
import { pageOf } from '../../../query/page.ts';
import { builder, enumOf } from '../builder.ts';
import { SessionRef } from '../refs.ts';

const DEFAULT_MAX_CALLS = 20_000;
const RuleAction = enumOf('RuleAction', RULE_ACTIONS);

const MistakeRef = builder.objectRef<RuleMistake>('RuleMistake').implement({
  fields: (t) => ({ line: t.exposeInt('line'), message: t.exposeString('message') }),
});

const RuleRef = builder.objectRef<Rule>('Rule').implement({
  fields: (t) => ({
    name: t.exposeString('name'),
    action: t.expose('action', { type: RuleAction }),
    line: t.exposeInt('line'),
  }),
});

const LimitsRef = builder.objectRef<Limits>('Limits').implement({
  fields: (t) => ({
    sessionUsd: t.exposeFloat('session_usd', { nullable: true }),
    dailyUsd: t.exposeFloat('daily_usd', { nullable: true }),
    repeatedCall: t.exposeInt('repeated_call', { nullable: true }),
  }),
});

const RuleFileRef = builder.objectRef<RuleFile>('RuleFile').implement({
  fields: (t) => ({
    path: t.exposeString('path'),
    text: t.exposeString('text', { description: 'The version that is in force.' }),
    rules: t.expose('rules', { type: [RuleRef], description: 'With mistakes in the file, the last good ones.' }),
    limits: t.expose('limits', { type: LimitsRef }),
    mistakes: t.expose('mistakes', { type: [MistakeRef] }),
    isUnusable: t.exposeBoolean('isUnusable', {
      description: 'It has mistakes and never was good, so calls that it might forbid are denied.',
    }),
  }),
});

const RuleCountRef = builder.objectRef<RuleTrial['counts'][number]>('RuleCount').implement({
  fields: (t) => ({
    rule: t.string({ resolve: ({ rule }) => rule.name }),
    action: t.field({ type: RuleAction, resolve: ({ rule }) => rule.action }),
    count: t.exposeInt('count'),
  }),
});

const RuleMatchRef = builder.objectRef<RuleMatch>('RuleMatch').implement({
  fields: (t) => ({
    rule: t.string({ resolve: ({ rule }) => rule.name }),
    action: t.field({ type: RuleAction, resolve: ({ rule }) => rule.action }),
    session: t.expose('session', { type: SessionRef }),
    toolName: t.exposeString('tool'),
    toolUseId: t.exposeString('callId'),
    at: t.expose('at', { type: 'Time' }),
    summary: t.exposeString('summary'),
  }),
});

const RuleTrialRef = builder.objectRef<RuleTrial>('RuleTrial').implement({
  fields: (t) => ({
    mistakes: t.expose('mistakes', { type: [MistakeRef] }),
    callsChecked: t.exposeInt('callsChecked'),
    isComplete: t.exposeBoolean('isComplete', { description: 'False when `maxCalls` ended it.' }),
    counts: t.expose('counts', { type: [RuleCountRef] }),
    matches: t.expose('matches', { type: [RuleMatchRef] }),
  }),
});

builder.queryFields((t) => ({
  ruleFiles: t.field({
    type: [RuleFileRef],
    description: "The user's rules, and a project's own if one on this machine is named.",
    args: { project: t.arg.string() },
    resolve: (_, { project }, { services, caller }) =>
      services.guard.rulebook.filesFor((caller.isLocal && project) || undefined),
  }),
  tryRules: t.field({
    type: RuleTrialRef,
    description: 'What the rules in this text would have caught, in the most recent sessions first.',
    args: {
      text: t.arg.string({ required: true }),
      limit: t.arg.int({ description: 'How many matches to list. All are counted.' }),
      maxCalls: t.arg.int({ required: true, defaultValue: DEFAULT_MAX_CALLS }),
    },
    resolve: (_, { text, limit, maxCalls }, context) =>
      tryRules(context, text, { limit: pageOf({ limit }).limit, maxCalls, userHome: userHome(context.services.env) }),
  }),
}));
