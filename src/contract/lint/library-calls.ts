// What the standard functions of Python and JavaScript do to the values that lint follows.
import { asArray, asObject } from '../../model/json.ts';
import { COMPUTED } from '../../model/verdict.ts';
import type { Place } from './source.ts';
import type { Trace } from './trace.ts';
import {
  eitherOf,
  elementOf,
  INPUT,
  isPayload,
  jsonOf,
  literal,
  parsed,
  serialised,
  textOf,
  type Value,
} from './value.ts';

export interface LibraryCall {
  /** As written, such as `json.load`. */
  callee: string;
  /** Its last name. */
  method: string;
  receiver: Value;
  args: Value[];
  named: Map<string, Value>;
  place: Place;
}

const STDIN = /^((sys|process|Bun|Deno)\.)?stdin$/;
const STDOUT = /^((sys|process|Bun)\.)?stdout$/;
const STDOUT_VALUE = literal('\0stdout');
export const streamNamed = (name: string): Value =>
  STDIN.test(name) ? INPUT : STDOUT.test(name) ? STDOUT_VALUE : undefined;

const OPENS = /^(open|fdopen|read|readFile|readFileSync|readTextFileSync|createReadStream|file|Path)$/;
const CARRIES =
  /^(str|String|concat|from|decode|text|Response|createInterface|readAll|readAllSync|TextIOWrapper|toText|readableStreamToText|fromAsync|join|list|dict|cast|deepcopy|structuredClone|resolve)$/;
const KEEPS_FIELD = /^(copy|filter|slice|strip|trim|toString|catch)$/;
const VISITS_ELEMENTS = /^(forEach|map|flatMap|filter|find|some|every)$/;
const CHANGES_OBJECT = /^(update|pop|setdefault|assign|clear)$/;

function print(trace: Trace, { args: [first, ...more], place }: LibraryCall): Value {
  const object = first?.kind === 'literal' ? asObject(first.value) : undefined;
  // An object that is printed as it is comes out in the language's own notation.
  const shown = object ? literal(textOf(first).replaceAll('"', "'").replaceAll(COMPUTED, '')) : first;
  if (more.length === 0) trace.print(shown, place);
  return undefined;
}

function runCallbacks({ method, receiver, args }: LibraryCall): Value {
  const given = VISITS_ELEMENTS.test(method)
    ? elementOf(receiver)
    : method === 'then' || receiver === INPUT
      ? receiver
      : undefined;
  const passed = method === 'readFile' && isStdinName(args[0]) ? [undefined, INPUT] : [given];
  return args.map((arg) => (arg?.kind === 'function' ? arg.call(passed) : undefined))[0];
}

const isStdinName = (value: Value) => value === INPUT || /^(0|\/dev\/stdin|\/dev\/fd\/0)$/.test(textOf(value));

function promised(executor: Value): Value {
  let result: Value;
  const resolve = ([value]: Value[]) => {
    result = eitherOf(result, value);
    return undefined;
  };
  if (executor?.kind === 'function') executor.call([{ kind: 'function', call: resolve }]);
  return result;
}

function writes(trace: Trace, call: LibraryCall): boolean {
  const { callee, method, receiver, args, named, place } = call;
  if (/^(print|console\.(log|info))$/.test(callee)) {
    if (!named.has('file') || named.get('file') === STDOUT_VALUE) print(trace, call);
  } else if (method === 'write' && receiver === STDOUT_VALUE) print(trace, { ...call, args: args.slice(0, 1) });
  else if (callee === 'json.dump' && args[1] === STDOUT_VALUE) trace.print(serialised(args[0]), place);
  else if (/^((sys|process|Deno)\.exit|exit|quit|os\._exit|SystemExit)$/.test(callee)) trace.exit(args[0], place);
  else return false;
  return true;
}

export function traceLibraryCall(trace: Trace, call: LibraryCall): Value {
  const { callee, method, receiver, args, named, place } = call;
  const [first, second] = args;
  if (writes(trace, call)) return undefined;
  if (/^(JSON\.parse|(\w*json\.)?loads?|json)$/.test(callee)) return parsed(first);
  if (method === 'json') return parsed(receiver);
  if (/^(JSON\.stringify|(json\.)?dumps)$/.test(callee)) return serialised(first);
  if (callee === 'Promise') return promised(first);
  if (method === 'get' && receiver?.kind !== 'input')
    return eitherOf(trace.member(receiver, textOf(first), place), second);
  if (method === 'hasOwnProperty') return trace.member(receiver, textOf(first), place);
  if (callee === 'Object.hasOwn') return trace.member(first, textOf(second), place);
  if (method === 'includes' && Array.isArray(jsonOf(receiver)))
    return trace.isAmong(first, asArray(jsonOf(receiver)).map(literal));
  if (CHANGES_OBJECT.test(method))
    forgetContents(trace, method === 'assign' ? first : receiver, method === 'assign' ? second : first);

  const result = runCallbacks(call);
  if (method === 'then') return result;
  if (
    receiver === INPUT ||
    /^(fileinput\.)?input$|^getStdin$/.test(callee) ||
    (OPENS.test(method) && isStdinName(first))
  )
    return INPUT;
  if (CARRIES.test(method))
    return [...args, ...named.values()].find(isPayload) ?? (first?.kind === 'field' ? first : undefined);
  return KEEPS_FIELD.test(method) && receiver?.kind === 'field' ? receiver : undefined;
}

/** After a change that is not followed, an object's keys are no longer known. */
export function forgetContents(trace: Trace, object: Value, addition: Value): void {
  if (object?.kind === 'literal' && asObject(object.value)) object.value = COMPUTED;
  if (!isPayload(object)) return;
  for (const key of Object.keys(asObject(jsonOf(addition)) ?? { [textOf(addition)]: 0 })) trace.written.add(key);
}
