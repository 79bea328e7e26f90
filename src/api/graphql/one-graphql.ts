/**
 * In a project that has another version of `graphql`, npm hands that one to Yoga and Pothos, and ours to us. Neither
 * accepts the other's objects. Await this before loading anything that imports them.
 */
export async function useOneGraphql(): Promise<void> {
  const graphqlOf = (folder: string) => Bun.resolveSync('graphql', folder);
  const theirs = ['graphql-yoga', '@pothos/core'].map((name) => graphqlOf(Bun.resolveSync(name, import.meta.dir)));
  if (theirs.every((path) => path === graphqlOf(import.meta.dir))) return;
  const exports = { ...(await import('graphql')) };
  Bun.plugin({
    name: 'one graphql',
    setup: (build) => void build.module('graphql', () => ({ loader: 'object', exports })),
  });
}
