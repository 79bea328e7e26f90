/** `key` opens the view. `/health` is the liveness route, so Health has another path. */
export const VIEWS = [
  { path: '/', label: 'Now', key: 'n' },
  { path: '/sessions', label: 'Sessions', key: 's' },
  { path: '/search', label: 'Search', key: '/' },
  { path: '/usage', label: 'Usage', key: 'u' },
  { path: '/guard', label: 'Guard', key: 'g' },
  { path: '/diagnostics', label: 'Health', key: 'h' },
];
