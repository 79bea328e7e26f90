import { CheckIcon, CopyIcon } from '@primer/octicons-react';
import { useState } from 'react';
import { Button } from './button.tsx';

const CONFIRMED_MS = 1500;

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [isCopied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(setCopied, CONFIRMED_MS, false);
  }

  return (
    <Button
      look="quiet"
      icon={isCopied ? CheckIcon : CopyIcon}
      aria-label={isCopied ? 'Copied' : label}
      onClick={copy}
    />
  );
}
