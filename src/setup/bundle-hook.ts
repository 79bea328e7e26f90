import { dirname, join, relative } from 'node:path';

export const hasBundledHook = (runtime: string): boolean => Bun.file(join(runtime, 'src/hook/main.js')).size > 0;

/**
 * Joins the hook's fast path into src/hook/main.js, which Bun runs without resolving or transpiling anything.
 * What the hook imports only when it needs it stays source.
 */
export async function bundleHook(runtime: string): Promise<void> {
  const folder = join(runtime, 'src/hook');
  const leaveLazyImports: Bun.BunPlugin = {
    name: 'leave lazy imports',
    setup: (build) =>
      void build.onResolve({ filter: /^\./ }, ({ kind, importer, path }) =>
        kind === 'dynamic-import'
          ? { path: `./${relative(folder, join(dirname(importer), path))}`, external: true }
          : undefined,
      ),
  };
  await Bun.build({
    entrypoints: [join(folder, 'main.ts')],
    outdir: folder,
    // Otherwise the one in the user's current folder would decide what each import means.
    tsconfig: join(runtime, 'tsconfig.json'),
    target: 'bun',
    minify: true,
    plugins: [leaveLazyImports],
  });
}
