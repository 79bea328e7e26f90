import { createPreference } from '../data/signal.ts';

export const theme = createPreference<'system' | 'light' | 'dark'>('theme', 'system');

function applyTheme(): void {
  document.documentElement.dataset.theme = theme.get();
}

applyTheme();
theme.subscribe(applyTheme);
