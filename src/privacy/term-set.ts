const FIRST_CAPACITY = 1 << 13;

/** Gathers distinct terms. It is several times faster than a `Set`, and is used again after `take`. */
export function createTermSet() {
  let slots = new Int32Array(FIRST_CAPACITY);
  let terms = new Int32Array(FIRST_CAPACITY / 2);
  let size = 0;

  function resize(capacity: number, kept: Int32Array): void {
    slots = new Int32Array(capacity);
    terms = new Int32Array(capacity / 2);
    size = 0;
    for (const term of kept) add(term);
  }

  function add(term: number): void {
    const mask = slots.length - 1;
    for (let slot = term & mask; ; slot = (slot + 1) & mask) {
      // A slot holds a place in `terms`, plus one.
      const place = slots[slot] as number;
      if (place === 0) {
        terms[size++] = term;
        slots[slot] = size;
        if (size === terms.length) resize(slots.length * 4, terms);
        return;
      }
      if (terms[place - 1] === term) return;
    }
  }

  return {
    add,
    take(): Int32Array {
      const taken = terms.slice(0, size);
      size = 0;
      if (slots.length > FIRST_CAPACITY) resize(FIRST_CAPACITY, new Int32Array());
      else slots.fill(0);
      return taken;
    },
  };
}
