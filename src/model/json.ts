export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };

// Clients rename and retype fields without notice, so a field of the wrong type reads as absent.
export const asObject = (value: unknown): JsonObject | undefined =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonObject) : undefined;
export const asArray = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const asText = (value: Json | undefined): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;
export const asNumber = (value: Json | undefined): number | undefined =>
  typeof value === 'number' && Number.isFinite(value) ? value : undefined;
export const asBoolean = (value: Json | undefined): boolean | undefined =>
  typeof value === 'boolean' ? value : undefined;

/** The objects in a list; anything else in it is passed over. */
export const objectsIn = (value: Json | undefined): JsonObject[] =>
  asArray(value).filter((element): element is JsonObject => asObject(element) !== undefined);

/** A string as it is, any other value as JSON. */
export const printed = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));
