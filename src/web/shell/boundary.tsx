import { Component, type ReactNode } from 'react';
import { Failure } from '../ui/loaded.tsx';

/** Keeps the rest of the page alive when a view fails. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    const { error } = this.state;
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
