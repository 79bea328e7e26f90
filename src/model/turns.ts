export type InTurn = <Result>(task: () => Promise<Result>) => Promise<Result>;

/** Runs the tasks that it is given one after another. One that fails holds up none behind it. */
export function createTurns(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}
