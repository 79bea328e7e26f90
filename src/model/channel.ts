export type Unsubscribe = () => void;

/** Tells listeners of something that has happened. One that throws affects neither the others nor the publisher. */
export function createChannel<Message>(onError: (error: unknown) => void) {
  const listeners = new Set<(message: Message) => unknown>();
  return {
    subscribe(listener: (message: Message) => unknown): Unsubscribe {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    publish(message: Message): void {
      for (const listener of listeners) Promise.try(listener, message).catch(onError);
    },
  };
}
export type Channel<Message> = ReturnType<typeof createChannel<Message>>;
