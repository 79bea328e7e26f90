import { findPattern } from './needles.ts';

declare const self: Worker;

self.onmessage = ({ data }: MessageEvent<{ pattern: RegExp; texts: string[] }>) => {
  self.postMessage(data.texts.map((text) => findPattern(text, data.pattern)));
};
