// Package mcp serves the model's tools to Claude Code and Codex.
package mcp

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/retro/retro/cmd/internal/app"
)

// Run serves on standard input and output until the host closes them. The host starts it in the project.
func Run(ctx context.Context, a app.App, version string) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "retro", Version: version}, &mcp.ServerOptions{Instructions: a.ToolInstructions()})
	for _, tool := range app.Tools() {
		definition := &mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Parameters, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.ReadOnly()}}
		server.AddTool(definition, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			answer, err := a.CallTool(tool.Name, request.Params.Arguments)
			if err != nil {
				answer = err.Error()
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer}}, IsError: err != nil}, nil
		})
	}
	return server.Run(ctx, &mcp.StdioTransport{})
}
