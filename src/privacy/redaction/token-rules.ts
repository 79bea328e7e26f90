import { endOfMatch, isAlphanumeric, isNameCharacter, type Rule, type Span } from './rule.ts';

/** An escape, a percent code or a terminal colour ends in a letter or digit, yet is no part of the next word. */
const ENDS_IN_ESCAPE = /(?:\\[nrtbf]|\\u[\da-f]{4}|%[\da-f]{2}|\[[\d;]*[mK])$/i;

const startsWord = (text: string, at: number) =>
  !isAlphanumeric(text.charCodeAt(at - 1)) || ENDS_IN_ESCAPE.test(text.slice(Math.max(0, at - 20), at));

/** These hold no character that JSON escapes, so they are found alike before and after decoding. */
const plainRule = (label: string, keywords: string[], find: Rule['find']): Rule => ({
  label,
  keywords,
  find,
  suspects: (serialised, at) => find(serialised, at) !== undefined,
});

const token = (label: string, keywords: string, format: RegExp): Rule =>
  plainRule(label, keywords.split(' '), (text, start) => {
    const end = startsWord(text, start) ? endOfMatch(format, text, start) : -1;
    return end < 0 ? undefined : { start, end };
  });

/** For a token that is known by its middle: `head` picks its start from the run of name characters before that. */
const tokenAround = (label: string, keyword: string, head: RegExp, tail: RegExp): Rule =>
  plainRule(label, [keyword], (text, at): Span | undefined => {
    const end = endOfMatch(tail, text, at);
    if (end < 0) return;
    let start = at;
    while (isNameCharacter(text.charCodeAt(start - 1))) start--;
    const offset = text.slice(start, at).search(head);
    return offset < 0 ? undefined : { start: start + offset, end };
  });

/** Credentials that their issuers give a recognisable form. */
export const TOKEN_RULES: Rule[] = [
  token('hookline', 'hookline_', /hookline_[\w-]{43}(?![\w-])/y),
  token('anthropic', 'sk-ant-', /sk-ant-[\w-]{20,}/y),
  token('openai', 'sk-', /sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z\d]{20}[\w-]*)/y),
  token('github', 'ghp_ gho_ ghu_ ghs_ ghr_', /gh[pousr]_[A-Za-z\d]{20,}/y),
  token('github', 'github_pat_', /github_pat_\w{22,}/y),
  token('gitlab', 'glpat- gldt- glrt- glptt- glcbt- gloas-', /gl[a-z]+-[\w-]{20,}(?:\.\w{2}\.\w{9})?/y),
  token('aws', 'akia asia abia acca', /A(?:KIA|SIA|BIA|CCA)[A-Z\d]{16}(?![A-Za-z\d])/y),
  token('aws', 'absk', /ABSKQmVkcm9ja[A-Za-z\d+/]{40,}=*/y),
  token('google', 'aiza', /AIza[\w-]{35,}/y),
  token('google', 'ya29.', /ya29\.[\w.-]{20,}/y),
  token('google', 'gocspx-', /GOCSPX-[\w-]{20,}/y),
  token('slack', 'xox xapp-', /(?:xox[abeoprs]|xapp)-\d[A-Za-z\d-]{10,}/y),
  token('slack', 'hooks.slack.com/', /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{20,}/y),
  token('discord', 'discord.com/ discordapp.com/', /discord(?:app)?\.com\/api\/webhooks\/\d{5,25}\/[\w-]{20,}/y),
  token('stripe', 'sk_live_ sk_test_ rk_live_ rk_test_', /[sr]k_(?:live|test)_[A-Za-z\d]{16,}/y),
  token('stripe', 'whsec_', /whsec_[A-Za-z\d+/]{24,}=*/y),
  token('npm', 'npm_', /npm_[A-Za-z\d]{30,}/y),
  token('pypi', 'pypi-', /pypi-AgE[\w-]{40,}/y),
  token('rubygems', 'rubygems_', /rubygems_[a-f\d]{48,}/y),
  token('docker', 'dckr_', /dckr_[po]at_[\w-]{20,}/y),
  token('huggingface', 'hf_', /hf_[A-Za-z\d]{30,}/y),
  token('groq', 'gsk_', /gsk_[A-Za-z\d]{40,}/y),
  token('xai', 'xai-', /xai-[A-Za-z\d]{40,}/y),
  token('perplexity', 'pplx-', /pplx-[A-Za-z\d]{40,}/y),
  token('replicate', 'r8_', /r8_[A-Za-z\d]{36,}/y),
  token('sendgrid', 'sg.', /SG\.[\w-]{20,24}\.[\w-]{39,}/y),
  token('shopify', 'shpat_ shpca_ shppa_ shpss_', /shp[a-z]{2}_[a-fA-F\d]{32,}/y),
  token('square', 'sq0', /sq0(?:atp|csp)-[\w-]{22,}/y),
  token('digitalocean', 'dop_v1_ doo_v1_ dor_v1_', /do[por]_v1_[a-f\d]{64,}/y),
  token('databricks', 'dapi', /dapi[a-f\d]{32,}/y),
  token('vault', 'hvs. hvb.', /hv[sb]\.[\w-]{24,}/y),
  token('doppler', 'dp.', /dp\.(?:pt|st|sa|ct)\.(?:[\w-]{1,35}\.)?[A-Za-z\d]{40,}/y),
  token('linear', 'lin_api_', /lin_api_[A-Za-z\d]{32,}/y),
  token('notion', 'ntn_', /ntn_[A-Za-z\d]{40,}/y),
  token('figma', 'figd_', /figd_[\w-]{36,}/y),
  token('postman', 'pmak-', /PMAK-[a-f\d]{24}-[a-f\d]{34,}/y),
  token('atlassian', 'atatt3', /ATATT3[\w=-]{40,}/y),
  token('sentry', 'sntry', /sntry[su]_[\w+/=]{40,}/y),
  token('grafana', 'glsa_ glc_', /gl(?:sa|c)_[\w+/=]{32,}/y),
  token('supabase', 'sbp_ sb_secret_', /(?:sbp_[a-f\d]{40,}|sb_secret_[\w-]{20,})/y),
  token('planetscale', 'pscale_', /pscale_(?:tkn|pw|oauth)_[\w.=-]{32,}/y),
  token('tailscale', 'tskey-', /tskey-[a-z]{3,10}-[A-Za-z\d-]{20,}/y),
  token('1password', 'ops_eyj', /ops_eyJ[\w+/=-]{40,}/y),
  token('age', 'age-secret-key-', /AGE-SECRET-KEY-1[A-Z\d]{50,}/y),
  tokenAround('jwt', '.eyj', /eyJ[\w-]{5}/, /\.eyJ[\w-]{4,}\.[\w-]*/y),
  tokenAround('telegram', ':aa', /\d{8,10}$/, /:AA[\w-]{32,}/y),
];
