import * as v from "valibot";

/* Fields of a service's reply that may be null or absent. */

/** Missing is `undefined`. */
export function maybe<Value>(
  schema: v.GenericSchema<unknown, Value>,
): v.GenericSchema<unknown, Value | undefined> {
  return v.pipe(
    v.nullish(schema, null),
    v.transform((value) => value ?? undefined),
  );
}

/** Missing is an empty list. */
export function list<Item>(item: v.GenericSchema<unknown, Item>): v.GenericSchema<unknown, Item[]> {
  return v.nullish(v.array(item), []);
}

/** Missing is an empty string. */
export const text = v.nullish(v.string(), "");
