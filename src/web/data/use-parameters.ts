import { useSearchParams } from 'wouter';
import { navigate } from 'wouter/use-browser-location';

/** An empty value is left out of the URL. */
export function changeParameters<Name extends string>(changes: Partial<Record<Name, string | undefined>>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries<string | undefined>(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  navigate(url, { replace: true });
}

/** A view's settings, which live in its URL. */
export function useParameters<Name extends string>(...names: Name[]) {
  const [search] = useSearchParams();
  const values = Object.fromEntries(names.map((name) => [name, search.get(name) || undefined]));
  return [values as Record<Name, string | undefined>, changeParameters<Name>] as const;
}
