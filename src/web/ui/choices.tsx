export type Options<Value extends string = string> = readonly (readonly [value: Value, label: string])[];

interface Props<Value extends string> {
  label: string;
  value: Value | undefined;
  options: Options<Value>;
  onChange: (value: Value) => void;
}

/** A value from the URL is offered even where it is not among the options, so that a filter is never hidden. */
export function Select<Value extends string>({ label, value, options, onChange }: Props<Value>) {
  const isUnlisted = value && !options.some(([option]) => option === value);
  return (
    <select
      className="field"
      aria-label={label}
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value as Value)}
    >
      {isUnlisted && <option>{value}</option>}
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export const Segments = <Value extends string>({ label, value, options, onChange }: Props<Value>) => (
  <fieldset className="segments" aria-label={label}>
    {options.map(([option, text]) => (
      <button key={option} type="button" aria-pressed={option === (value ?? '')} onClick={() => onChange(option)}>
        {text}
      </button>
    ))}
  </fieldset>
);

/** The option that a URL names, or else the first. */
export const chosen = <Value extends string>(options: Options<Value>, value: string | undefined): Value =>
  (options.find(([option]) => option === value) ?? options[0])?.[0] as Value;
