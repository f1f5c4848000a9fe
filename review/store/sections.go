package store

import (
	"encoding/binary"
	"hash/crc32"
	"os"

	"github.com/retro/retro/internal/files"
)

// lengthSize is how many bytes give a section's length.
const lengthSize = 4

// readSections splits a file of lengths and sections that ends in a checksum. It returns nil for a spoilt one.
func readSections(path string) (sections [][]byte) {
	data, _ := os.ReadFile(path)
	end := len(data) - crc32.Size
	if end <= 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil
	}
	for data = data[:end]; len(data) > 0; {
		length := binary.BigEndian.Uint32(data)
		sections, data = append(sections, data[lengthSize:][:length]), data[lengthSize+length:]
	}
	return sections
}

// writeSections replaces a cache with a file that readSections reads.
func writeSections(path string, sections ...[]byte) error {
	size := crc32.Size
	for _, section := range sections {
		size += lengthSize + len(section)
	}
	out := make([]byte, 0, size)
	for _, section := range sections {
		out = append(binary.BigEndian.AppendUint32(out, uint32(len(section))), section...)
	}
	return files.Replace(path, binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out)))
}
