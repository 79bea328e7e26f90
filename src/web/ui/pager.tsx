import { ChevronLeftIcon, ChevronRightIcon } from '@primer/octicons-react';
import { Button } from './button.tsx';

export const PAGE_ROWS = 50;

/** Pages count from 1 in a URL. */
export const offsetOf = (page: string | undefined): number =>
  (Math.max(1, Number.parseInt(page ?? '', 10) || 1) - 1) * PAGE_ROWS;

export function Pager({
  offset,
  hasMore,
  onChange,
}: {
  offset: number;
  hasMore: boolean;
  onChange: (page: string) => void;
}) {
  const page = offset / PAGE_ROWS + 1;
  if (page === 1 && !hasMore) return null;
  return (
    <div className="pager">
      <span className="grow muted">Page {page}</span>
      <Button
        isRepeatable
        icon={ChevronLeftIcon}
        disabled={page === 1}
        onClick={() => onChange(page === 2 ? '' : String(page - 1))}
      >
        Newer
      </Button>
      <Button isRepeatable icon={ChevronRightIcon} disabled={!hasMore} onClick={() => onChange(String(page + 1))}>
        Older
      </Button>
    </div>
  );
}
