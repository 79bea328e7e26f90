/** Seeded text of made-up words, which compresses about as badly as real output does. */
export function prose(characters, seed = 1) {
  const words = [];
  for (let length = 0; length < characters; length += words.at(-1).length + 1) {
    const hash = Bun.hash.xxHash32(`${seed} ${words.length}`);
    words.push(Bun.hash.xxHash32(String(hash % 5000)).toString(36) + (hash % 11 === 0 ? '\n' : ''));
  }
  return words.join(' ');
}
