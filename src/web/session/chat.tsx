import { ArrowDownIcon, ArrowUpIcon, CommentDiscussionIcon } from '@primer/octicons-react';
import { useCallback, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { VList } from 'virtua';
import { graphql } from '../data/graphql.ts';
import { useParameters } from '../data/use-parameters.ts';
import { read } from '../data/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/choices.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { CHAT_LINE, ChatLine } from './chat-line.tsx';
import { type OutlineLine, useChatOutline } from './chat-outline.ts';
import { Spotlight } from './spotlight.tsx';
import { agentName, type Subject } from './subject.ts';
import { useInView } from './use-in-view.ts';

const LINES = graphql(
  'query ChatLines($id: ID!, $sequences: [Int!]) { session(id: $id) { chat(sequences: $sequences, limit: 1000) { ...ChatLine } } }',
  [CHAT_LINE],
);
const MAIN_THREAD = 'main';
const NEAR_END_PIXELS = 40;

function Conversation({ session, lines }: { session: Subject; lines: OutlineLine[] }) {
  const [{ line, call, mark }] = useParameters('line', 'call', 'mark');
  const target = lines.findIndex((each) => (call ? each.toolCall?.id === call : each.sequence === Number(line)));
  const targetSequence = lines[target]?.sequence;
  const [isFollowing, setFollowing] = useState(target < 0 && session.state !== 'ENDED');
  const [opened, setOpened] = useState(() => new Set([targetSequence]));
  const last = useRef({ offset: 0, scrollSize: 0 });
  const { list, onScroll, details, query } = useInView({
    name: 'chat',
    sessionId: session.id,
    rows: lines,
    startAt: isFollowing ? lines.length - 1 : Math.max(0, target),
    keyOf: ({ sequence }) => sequence,
    load: async (sequences) =>
      (await read(LINES, { id: session.id, sequences })).session?.chat.map((each) => [each.sequence, each] as const) ??
      [],
  });

  const toEnd = () => list.current?.scrollToIndex(lines.length - 1, { align: 'end' });
  const settle = useEffectEvent(() => (isFollowing ? toEnd() : undefined));
  useEffect(() => void (details && settle()), [details]);

  const jump = useEffectEvent(() => list.current?.scrollToIndex(target, { align: 'start', offset: -80 }));
  const hasTarget = targetSequence !== undefined && details.has(targetSequence);
  useEffect(() => void (hasTarget && jump()), [hasTarget]);

  const toggle = useCallback((sequence: number) => {
    setFollowing(false);
    setOpened((before) => before.symmetricDifference(new Set([sequence])));
  }, []);

  /** Rows that load move the offset too, but then the list's size changes with it. */
  function scrolled(offset: number): void {
    const { scrollSize = 0, viewportSize = 0 } = list.current ?? {};
    const isAtEnd = scrollSize - offset - viewportSize < NEAR_END_PIXELS;
    if (scrollSize === last.current.scrollSize && (isAtEnd || offset < last.current.offset)) setFollowing(isAtEnd);
    last.current = { offset, scrollSize };
    onScroll();
  }

  return (
    <Loaded query={query}>
      {() => (
        <>
          <VList
            ref={list}
            data={lines}
            className="scroller"
            bufferSize={600}
            tabIndex={0}
            role="region"
            aria-label="Conversation"
            onScroll={scrolled}
          >
            {(each, index) => {
              const row = (
                <ChatLine
                  session={session}
                  outline={each}
                  line={details.get(each.sequence)}
                  previous={lines[index - 1]}
                  isOpen={opened.has(each.sequence)}
                  onToggle={toggle}
                />
              );
              return (
                <div key={each.sequence} className={index === lines.length - 1 ? 'chat-row last' : 'chat-row'}>
                  {index === target ? <Spotlight mark={mark}>{row}</Spotlight> : row}
                </div>
              );
            }}
          </VList>
          <div className="chat-jumps">
            <Button
              icon={ArrowUpIcon}
              aria-label="Go to the start"
              onClick={() => [setFollowing(false), list.current?.scrollToIndex(0)]}
            />
            <Button icon={ArrowDownIcon} aria-label="Go to the latest" onClick={() => [setFollowing(true), toEnd()]} />
          </div>
        </>
      )}
    </Loaded>
  );
}

export function Chat({ session }: { session: Subject }) {
  const [{ thread, line, call }, change] = useParameters('thread', 'line', 'call');
  const outline = useChatOutline(session.id);
  // The start of a long Chat is shown while the rest loads, if that is where it opens.
  const opensAtStart = session.state === 'ENDED' && !thread && !line && !call;
  const query = outline.isLoading && !opensAtStart ? { ...outline, data: undefined } : outline;
  const lines = useMemo(
    () => query.data?.filter(({ agentId }) => !thread || (agentId ?? MAIN_THREAD) === thread) ?? [],
    [query.data, thread],
  );
  const agents = session.subagents.map(({ id }) => [id, agentName(session, id)] as const);
  return (
    <div className="session-body chat">
      {agents.length > 0 && (
        <div className="chat-threads">
          <Select
            label="Thread"
            value={thread}
            options={[['', 'All threads'], [MAIN_THREAD, 'Main thread'], ...agents]}
            onChange={(value) => change({ thread: value })}
          />
        </div>
      )}
      <Loaded query={query}>
        {() =>
          lines.length > 0 ? (
            <Conversation key={thread} session={session} lines={lines} />
          ) : (
            <Empty icon={CommentDiscussionIcon} title="Nothing has been said yet">
              <p>Prompts, replies and tool calls appear here as they happen.</p>
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
