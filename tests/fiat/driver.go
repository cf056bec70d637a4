// Answers the frames that drivers.py describes.
package main

import (
	"io"
	"os"
	"unsafe"

	field "example/field"
)

const header, slots, slot = 16, 10, 1024

func main() {
	frame := make([]byte, header+slots*slot)
	for {
		if _, err := io.ReadFull(os.Stdin, frame); err != nil {
			return
		}
		var p [slots]unsafe.Pointer
		for i := range p {
			p[i] = unsafe.Pointer(&frame[header+slot*int(frame[1+i])])
		}
		field.Dispatch(frame[0], p[:])
		os.Stdout.Write(frame)
	}
}
