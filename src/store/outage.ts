import { codeOf, messageOf } from '../model/problem.ts';

/** SQLite's and the system's codes, and PostgreSQL's classes for connections, rollbacks, resources and shutdowns. */
const OUTAGE_CODE =
  /^(SQLITE_(BUSY|LOCKED|FULL|IOERR|READONLY|CANTOPEN|NOMEM|CORRUPT)|E[A-Z_]{2,12}$|(08|25|40|53|57|58)\w{3}$)/;

/** The store itself cannot be written now. Any other failure of a commit is the fault of a record in it. */
export const isOutage = (error: unknown): boolean =>
  OUTAGE_CODE.test(codeOf(error) ?? '') || /connection (terminated|error)|timeout exceeded/i.test(messageOf(error));
