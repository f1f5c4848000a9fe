package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/text"
)

// OpenCode keeps its sessions in SQLite, beside its logins. Only its own program opens that file, and only sessions are asked for.

func database() string {
	file := cmp.Or(os.Getenv("OPENCODE_DB"), name+".db")
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(home.Host("XDG_DATA_HOME", ".local/share"), name, file)
}

// listSessions does not use "opencode session list", which shows one project's sessions and none of a subagent.
func listSessions(ctx context.Context) ([]host.Archived, error) {
	return query[host.Archived](ctx, `select s.id, s.parent_id as parent, s.time_created as began, count(m.id) as messages, coalesce(max(m.time_updated), 0) as changed `+
		`from session s left join message m on m.session_id = s.id group by s.id`)
}

// fewSessions is as many as are exported one by one. Each start of the program takes over a second.
const fewSessions = 2

func exportSessions(ctx context.Context, ids []string, whole bool) map[string]host.Exported {
	exports := map[string]host.Exported{}
	if len(ids) > fewSessions {
		// The tables may change where the export does not, so whatever this fails to give is exported after all.
		rows, _ := query[struct{ ID, Export string }](ctx, exportsQuery(ids, whole))
		for _, row := range rows {
			exports[row.ID] = host.Exported{Content: []byte(row.Export)}
		}
	}
	for _, id := range ids {
		if _, found := exports[id]; !found {
			content, err := run(ctx, "export", id)
			exports[id] = host.Exported{Content: content, Err: err}
		}
	}
	return exports
}

// selectExports builds what "opencode export" prints, without the diffs and files, which are never read.
// Removing '$.none' removes nothing, so unless $whole holds, only a shell call keeps its output.
const selectExports = `
select s.id, json_object(
  'info', json_object(
    'id', s.id, 'parentID', s.parent_id, 'directory', s.directory,
    'permission', json(s.permission), 'time', json_object('created', s.time_created)),
  'messages', json((
    select json_group_array(json_object(
      'info', json_set(json_remove(m.data, '$.summary.diffs'), '$.id', m.id),
      'parts', json((
        select json_group_array(json_remove(p.data, '$.state.attachments', '$.url', '$.state.metadata.output',
          iif($whole or p.data ->> 'tool' = 'bash', '$.none', '$.state.output'),
          iif($whole or p.data ->> 'tool' = 'bash', '$.none', '$.state.metadata')) order by p.id)
        from part p where p.message_id = m.id and ($whole or p.data ->> 'type' != 'reasoning')))
    ) order by m.time_created, m.id)
    from message m where m.session_id = s.id))
) as export from session s`

// exportsQuery is one line, since a Windows launcher would end the argument at a line break.
func exportsQuery(ids []string, whole bool) string {
	var quoted []string
	for _, id := range ids {
		quoted = append(quoted, "'"+strings.ReplaceAll(id, "'", "''")+"'")
	}
	return strings.ReplaceAll(text.OneLine(selectExports), "$whole", strconv.FormatBool(whole)) + " where s.id in (" + strings.Join(quoted, ",") + ")"
}

func query[Row any](ctx context.Context, sql string) (rows []Row, err error) {
	output, err := run(ctx, "db", sql, "--format", "json")
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(output, &rows)
	return rows, err
}
