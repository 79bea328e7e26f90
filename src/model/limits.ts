export const MAX_BODY_BYTES = 32 * 1024 * 1024;
export const MAX_JSON_DEPTH = 200;
export const MAX_ID_CHARACTERS = 256;
export const MAX_PAGE_SIZE = 1000;
export const MAX_QUERY_DEPTH = 12;

/** The longest that a pause or an approval can keep a call waiting. */
export const MAX_HOLD_SECONDS = 3600;

/** An event's time in microseconds must stay a safe integer. */
export const LATEST_TIME = Date.UTC(2200, 0);
