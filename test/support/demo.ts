import { until } from './scratch.ts';

/** Runs `hookline demo` on a desk, and returns its process and its sign-in link. */
export async function startDemo(desk) {
  const demo = desk.spawn(['hookline', 'demo', '--no-browser'], { stderr: 'inherit' });
  let output = '';
  void demo.stdout.pipeThrough(new TextDecoderStream()).pipeTo(
    new WritableStream({
      write: (text) => {
        output += text;
      },
    }),
  );
  const end = () => {
    demo.kill('SIGINT');
    return demo.exited;
  };
  desk.defer(end);
  return { end, link: await until(() => /http\S+(?=\n)/.exec(output)?.[0], 60_000) };
}
