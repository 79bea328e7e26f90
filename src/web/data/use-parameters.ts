import { useSearchParams } from 'wouter';

/** A view's settings, which live in its URL. An empty value is left out of it. */
export function useParameters<Name extends string>(...names: Name[]) {
  const [search, setSearch] = useSearchParams();
  const values = Object.fromEntries(names.map((name) => [name, search.get(name) || undefined]));

  function change(changes: Partial<Record<Name, string | undefined>>): void {
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries<string | undefined>(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    setSearch(next, { replace: true });
  }

  return [values as Record<Name, string | undefined>, change] as const;
}
