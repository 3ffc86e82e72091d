const BOUND = /^(min|max)(imum|Length|Items)$/;

/** How `current` would break a program written against `released`. Additions and wider limits break nothing. */
export function breaks(released: unknown, current: unknown, path = ""): string[] {
  if (released === undefined) return [];
  if (current === undefined) return [`${path} is gone`];
  if (Array.isArray(released))
    return released.filter((item) => ![current].flat().includes(item)).map((item) => `${path} lacks ${item}`);
  if (!isObject(released) || !isObject(current))
    return released === current ? [] : [`${path} was ${released}, and is ${current}`];

  const isSchema = !path.endsWith(" properties");
  return [...new Set([...Object.keys(released), ...Object.keys(current)])].flatMap((key) => {
    const [before, after, here] = [released[key], current[key], `${path} ${key}`.trim()];
    if (isSchema && key === "required")
      return [after ?? []]
        .flat()
        .flatMap((name) => ([before].flat().includes(name) ? [] : `${path} now requires ${name}`));
    if (isSchema && BOUND.test(key))
      return isNarrower(key, before, after) ? [`${here} narrowed to ${after}`] : [];
    return breaks(before, after, here);
  });
}

function isNarrower(bound: string, before: unknown, after: unknown): boolean {
  return bound.startsWith("min")
    ? Number(after ?? -Infinity) > Number(before ?? -Infinity)
    : Number(after ?? Infinity) < Number(before ?? Infinity);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
