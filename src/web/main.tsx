import { createRoot } from 'react-dom/client';
import { followSignInLink } from './data/sign-in.ts';
import { App } from './shell/app.tsx';

await followSignInLink();
addEventListener('hashchange', followSignInLink);
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
