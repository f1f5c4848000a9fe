package words

import "reflect"

// Translated returns a copy of a value in which every Text is in the speaker's language, also as JSON.
func (s Speaker) Translated(value any) any {
	if value == nil || s != Speaker(chinese) {
		return value
	}
	return s.translated(reflect.ValueOf(value)).Interface()
}

func (s Speaker) translated(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	s.translate(copied)
	return copied
}

// translate changes v in place, and first copies whatever v shares with the original.
func (s Speaker) translate(v reflect.Value) {
	if v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[Text]() {
		for i := range v.NumField() { // an embedded struct's fields may be settable though it is not
			s.translate(v.Field(i))
		}
		return
	}
	if !v.CanSet() || v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		t, _ := reflect.TypeAssert[Text](v)
		v.Set(reflect.ValueOf(Plain(s.Tell(t))))
	case reflect.Interface:
		v.Set(s.translated(v.Elem()))
	case reflect.Pointer:
		v.Set(s.translated(v.Elem()).Addr())
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			s.translate(v.Index(i))
		}
	case reflect.Map:
		copied := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			copied.SetMapIndex(key, s.translated(value))
		}
		v.Set(copied)
	}
}
