/** Removes the temporary files of processes that were killed while they wrote. None of them was acknowledged. */
export function clearLeftoversIn(folder: string, onlyOf?: string): void {
  for (const entry of entriesOf(folder)) {
    const [, target, pid] = (entry.isFile() && TEMPORARY_FILE.exec(entry.name)) || [];
    if (!pid || target !== (onlyOf ?? target) || processStartOf(Number(pid)) !== undefined) continue;
    const path = join(folder, entry.name);
    const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - writtenAt) > MIN_AGE_MS) rmSync(path, { force: true });
  }
}

export function clearLeftovers(home: Home): void {
  const inGuard = entriesOf(home.guard).flatMap((entry) => (entry.isDirectory() ? join(home.guard, entry.name) : []));
  for (const folder of [home.root, home.data, home.queue, home.damaged, home.run, home.guard, ...inGuard])
    clearLeftoversIn(folder);
}
