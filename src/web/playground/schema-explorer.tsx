import type { ResultOf } from 'gql.tada';
import { useState } from 'react';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { useParameters } from '../data/use-parameters.ts';
import { useQuery } from '../data/use-query.ts';
import { Ticks } from '../text/ticks.tsx';
import { Segments } from '../ui/choices.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/page.tsx';

const TYPE_USE = graphql(
  'fragment TypeUse on __Type { kind name ofType { kind name ofType { kind name ofType { kind name } } } }',
);
const SCHEMA = graphql(
  `query Schema {
    __schema {
      types {
        name description
        fields { name description type { ...TypeUse } args { name type { ...TypeUse } } }
        inputFields { name description type { ...TypeUse } }
        enumValues { name description }
        possibleTypes { kind name }
      }
    }
  }`,
  [TYPE_USE],
);
const ROOTS = [
  ['Query', 'Query'],
  ['Mutation', 'Mutation'],
  ['Subscription', 'Subscription'],
] as const;

type Type = ResultOf<typeof SCHEMA>['__schema']['types'][number];
interface TypeUse {
  kind: string;
  name: string | null;
  ofType?: TypeUse | null;
}
interface Member {
  name: string;
  description?: string | null;
  type?: TypeUse;
  args?: { name: string; type: TypeUse }[];
}

const named = (use: TypeUse): TypeUse => (use.ofType ? named(use.ofType) : use);

function TypeLink({ use: { kind, name, ofType } }: { use: TypeUse }) {
  if (!ofType)
    return (
      <Link className="link" href={`/playground?type=${name}`}>
        {name}
      </Link>
    );
  return kind === 'LIST' ? (
    <>
      [<TypeLink use={ofType} />]
    </>
  ) : (
    <>
      <TypeLink use={ofType} />!
    </>
  );
}

const membersOf = ({ fields, inputFields, enumValues, possibleTypes }: Type): Member[] =>
  fields ?? inputFields ?? enumValues ?? possibleTypes?.map((type) => ({ name: '… on', type })) ?? [];

/** An operation to start from: the field, its required arguments, and the first plain fields of its result. */
function sampleOf(root: string, { name, args = [], type }: Member, types: Type[]): string {
  const required = args
    .filter((argument) => argument.type.kind === 'NON_NULL')
    .map((argument) => `${argument.name}: ""`);
  const fields = types.find((each) => each.name === (type && named(type).name))?.fields ?? [];
  const plain = fields.filter((field) => ['SCALAR', 'ENUM'].includes(named(field.type).kind)).slice(0, 8);
  const selection =
    fields.length > 0 ? ` {\n    ${plain.map((field) => field.name).join('\n    ') || '__typename'}\n  }` : '';
  return `${root.toLowerCase()} {\n  ${name}${required.length > 0 ? `(${required.join(', ')})` : ''}${selection}\n}`;
}

export function SchemaExplorer({ onPick }: { onPick: (operation: string) => void }) {
  const [{ type: typeName = 'Query' }, change] = useParameters('type');
  const [filter, setFilter] = useState('');
  const query = useQuery(SCHEMA, {}, { live: false });
  const isRoot = ROOTS.some(([root]) => root === typeName);
  return (
    <Panel
      title="Schema"
      actions={
        <Segments<string> label="Root type" options={ROOTS} value={typeName} onChange={(type) => change({ type })} />
      }
    >
      <Loaded query={query}>
        {({ __schema: { types } }) => {
          const type = types.find(({ name }) => name === typeName);
          const members = (type ? membersOf(type) : []).filter(({ name }) =>
            name.toLowerCase().includes(filter.toLowerCase()),
          );
          return (
            <div className="list schema">
              <div className="stack tight">
                {!isRoot && <strong className="mono">{typeName}</strong>}
                {type?.description && (
                  <p className="muted">
                    <Ticks text={type.description} />
                  </p>
                )}
                <input
                  className="field"
                  type="search"
                  aria-label="Filter fields"
                  placeholder="Filter fields"
                  value={filter}
                  onChange={({ target }) => setFilter(target.value)}
                />
              </div>
              {members.map((member) => (
                <div key={`${member.name} ${member.type?.name}`}>
                  <div className="mono">
                    {isRoot ? (
                      <button
                        type="button"
                        title="Write an operation with it"
                        onClick={() => onPick(sampleOf(typeName, member, types))}
                      >
                        <strong>{member.name}</strong>
                      </button>
                    ) : (
                      <strong>{member.name}</strong>
                    )}
                    {member.args?.map(({ name, type }, index, all) => (
                      <span key={name} className="muted">
                        {index === 0 ? '(' : ', '}
                        {name}: <TypeLink use={type} />
                        {index === all.length - 1 && ')'}
                      </span>
                    ))}
                    {member.type && (
                      <>
                        : <TypeLink use={member.type} />
                      </>
                    )}
                  </div>
                  {member.description && (
                    <p className="small muted">
                      <Ticks text={member.description} />
                    </p>
                  )}
                </div>
              ))}
            </div>
          );
        }}
      </Loaded>
    </Panel>
  );
}
