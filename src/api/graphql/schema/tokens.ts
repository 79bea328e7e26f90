import { sessionClientNamed } from '../../../model/client.ts';
import { issueToken, listTokens, revokeToken, type Token } from '../../access/tokens.ts';
import { builder } from '../builder.ts';

const TokenRef = builder.objectRef<Token>('Token').implement({
  fields: (t) => ({
    id: t.exposeInt('id'),
    name: t.exposeString('name', { nullable: true }),
    kind: t.exposeString('kind', {
      description: 'claude-code, codex or bridge for an agent; user for a person.',
    }),
    createdAt: t.expose('created_at', { type: 'Time' }),
    expiresAt: t.expose('expires_at', { type: 'Time', nullable: true }),
  }),
});

const IssuedToken = builder.objectRef<{ secret: string; token: Token }>('IssuedToken').implement({
  fields: (t) => ({
    secret: t.exposeString('secret', { description: 'Shown this once.' }),
    token: t.expose('token', { type: TokenRef }),
  }),
});

builder.queryField('tokens', (t) =>
  t.field({
    type: [TokenRef],
    description: 'Your tokens that are in force.',
    resolve: (_, __, { store, viewer }) => listTokens(store, viewer.owner),
  }),
);

builder.mutationFields((t) => ({
  createToken: t.field({
    type: IssuedToken,
    description: 'Makes a token for an agent or a bridge. It works at /mcp and /hook, for the sessions that it starts.',
    args: {
      client: t.arg.string({ required: true, description: 'claude-code, codex or bridge.' }),
      name: t.arg.string(),
    },
    resolve: (_, { client, name }, { store, viewer }) =>
      issueToken(store, viewer.owner, { kind: sessionClientNamed(client), name }),
  }),
  revokeToken: t.field({
    type: TokenRef,
    args: { id: t.arg.int({ required: true }) },
    resolve: (_, { id }, { store, viewer }) => revokeToken(store, viewer.owner, id),
  }),
}));
