import { expect, test } from 'bun:test';
import { catalogues } from '../clients/catalogues.ts';
import { fieldsOf } from '../clients/payload-shape.ts';
import { findDrift } from './find-drift.ts';
import { samplePayloads } from './sample-payloads.ts';

test.each(Object.keys(catalogues))('every event of %s has samples that keep the catalogue', (client) => {
  for (const event of Object.keys(catalogues[client].events)) {
    const sightings = samplePayloads(client, event, '/shop').map((sample) => ({
      client,
      event,
      count: 1,
      fields: fieldsOf(sample),
    }));
    expect(sightings).not.toBeEmpty();
    expect(findDrift(sightings)).toEqual([]);
  }
});
