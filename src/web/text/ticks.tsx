/** One of Hookline's own messages, which set commands in backticks. */
export const Ticks = ({ text }: { text: string }) =>
  text.split('`').map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece));
