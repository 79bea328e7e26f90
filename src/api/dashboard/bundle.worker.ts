// Bundles src/web into the folder that it is given. It is a process of its own, so the bundler's memory ends with it.
import { basename, join } from 'node:path';

const [source = '', folder = ''] = process.argv.slice(2);
const { outputs } = await Bun.build({
  entrypoints: [join(source, 'index.html')],
  tsconfig: join(source, 'tsconfig.json'),
  publicPath: '/assets/',
  minify: true,
  define: { 'process.env.NODE_ENV': '"production"' },
  // Under node_modules no tsconfig.json is read.
  jsx: { runtime: 'automatic', development: false },
});
for (const output of outputs) {
  const file = join(folder, basename(output.path));
  await Bun.write(file, output);
  await Bun.write(`${file}.gz`, Bun.gzipSync(await output.arrayBuffer()));
}
