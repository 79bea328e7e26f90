import { useSyncExternalStore } from 'react';

/** A value that lives outside React, and that components can follow. */
export function createSignal<Value>(initial: Value) {
  const listeners = new Set<() => void>();
  let value = initial;
  const get = () => value;

  function subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  return {
    get,
    subscribe,
    set(next: Value): void {
      if (next === value) return;
      value = next;
      for (const listener of listeners) listener();
    },
  };
}
type Signal<Value> = ReturnType<typeof createSignal<Value>>;

export const useSignal = <Value>({ subscribe, get }: Signal<Value>): Value => useSyncExternalStore(subscribe, get);

/** A choice that this browser remembers. */
export function createPreference<Value extends string>(name: string, initial: Value): Signal<Value> {
  const signal = createSignal((localStorage.getItem(name) as Value | null) ?? initial);
  signal.subscribe(() => localStorage.setItem(name, signal.get()));
  addEventListener('storage', ({ key, newValue }) => key === name && newValue && signal.set(newValue as Value));
  return signal;
}
