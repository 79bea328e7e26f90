import { join } from 'node:path';
import { scratchFolder, until } from '../scratch.ts';

/** Runs a program in a terminal, on a tmux server of its own. */
export function openTerminal(command, { cwd, env }) {
  const server = ['tmux', '-u', '-f', '/dev/null', '-S', join(scratchFolder(), 'tmux')];
  function tmux(...args) {
    const result = Bun.spawnSync([...server, ...args], { cwd, env });
    if (!result.success) throw new Error(`tmux ${args[0]} failed: ${result.stderr}`);
    return result.stdout.toString();
  }
  tmux('start-server', ';', 'set', '-g', 'remain-on-exit', 'on', ';', 'new', '-d', '-x160', '-y60', ...command);

  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-');
  const press = (...keys) => tmux('send-keys', ...keys);
  const shows = (wanted) =>
    until(() => (typeof wanted === 'string' ? screen().includes(wanted) : wanted.test(screen()))).catch(() => {
      throw new Error(`The terminal never showed ${wanted}:\n${screen().trim()}`);
    });

  return {
    pid: Number(tmux('display', '-p', '#{pane_pid}')),
    screen,
    /** Takes tmux's key names: Enter, Escape, Down, C-c. */
    press,
    /** Waits for a text or a pattern. */
    shows,
    /** Sends one line. It is pasted, since both clients take an Enter right after fast typing for part of a paste. */
    async type(line) {
      tmux('set-buffer', '--', line, ';', 'paste-buffer', '-p');
      await shows(line);
      press('Enter');
    },
    close: () => Bun.spawnSync([...server, 'kill-server'], { env }),
  };
}
