/** Further paths are only counted. */
const MAX_LISTED_PATHS = 1000;

/** How far one reading of some folders or files has come. Files that have not changed count only as `found`. */
export interface Progress {
  id: number;
  isDone: boolean;
  filesFound: number;
  files: number;
  filesRead: number;
  bytes: number;
  bytesRead: number;
  entries: number;
  /** Files that do not say which session they belong to. */
  unrecognised: string[];
  failures: { file: string; reason: string }[];
}

export const newProgress = (id: number): Progress => ({
  id,
  isDone: false,
  filesFound: 0,
  files: 0,
  filesRead: 0,
  bytes: 0,
  bytesRead: 0,
  entries: 0,
  unrecognised: [],
  failures: [],
});

export function list<Member>(members: Member[], member: Member): void {
  if (members.length < MAX_LISTED_PATHS) members.push(member);
}
