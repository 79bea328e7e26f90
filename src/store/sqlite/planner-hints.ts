/**
 * Without statistics SQLite takes a session for ten rows, and reads all of them in place of using an index. Real
 * statistics would be missing during the first import and differ between stores. These say what a large store is like:
 * one owner has every row, a session has thousands, and each further column narrows them down.
 */
export const PLANNER_HINTS = [
  'analyze sqlite_schema',
  'delete from sqlite_stat1',
  `insert into sqlite_stat1
     select tables.name, case when indexes.origin = 'pk' and tables.wr then tables.name else indexes.name end,
       '1000000 ' || (
         select group_concat(case when place = 0 then 1000000 when place = 1 then 2000 when place = 2 then 20 else 1 end, ' ')
         from (select sum(name is not 'owner') over (order by seqno) as place from pragma_index_info(indexes.name)))
     from pragma_table_list as tables, pragma_index_list(tables.name) as indexes
     where tables.schema = 'main' and tables.name not like 'sqlite%'`,
  'analyze sqlite_schema',
];
