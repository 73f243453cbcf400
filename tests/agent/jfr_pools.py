"""Reads the constant pools of the agent's files, which the JDK's tools do not show."""

import collections
import struct


class Cursor:
    def __init__(self, data, position=0):
        self.data = data
        self.position = position

    def take(self, size):
        self.position += size
        return self.data[self.position - size : self.position]

    def number(self):
        value = 0
        for shift in range(0, 63, 7):
            byte = self.data[self.position]
            self.position += 1
            value |= (byte if shift == 56 else byte & 0x7F) << shift
            if byte < 0x80:
                break
        return value

    def string(self):
        """Latin-1 stays bytes."""
        encoding = self.number()
        if encoding < 2:
            return ""
        data = self.take(self.number())
        return data if encoding == 5 else data.decode()


def unpack(packed):
    cursor = Cursor(packed)
    numbers = []
    while cursor.position < len(packed):
        numbers.append(cursor.number())
    return numbers


def read_element(cursor, texts):
    cursor.number()
    attributes = {texts[cursor.number()]: texts[cursor.number()] for _ in range(cursor.number())}
    return attributes, [read_element(cursor, texts) for _ in range(cursor.number())]


class Chunk:
    """`pools[name][key]` is a dictionary of fields. `name` is the last part of a type's name."""

    def __init__(self, data):
        checkpoint, metadata = struct.unpack_from(">qq", data, 16)
        self.types = self.read_types(Cursor(data, metadata))
        self.pools = collections.defaultdict(dict)

        while True:
            cursor = Cursor(data, checkpoint)
            distance = [cursor.number() for _ in range(6)][4]
            self.read_pools(cursor)
            if distance == 0:
                break
            checkpoint = (checkpoint + distance) % 2**64

    @staticmethod
    def read_types(cursor):
        for _ in range(5):
            cursor.number()
        texts = [cursor.string() for _ in range(cursor.number())]
        classes = read_element(cursor, texts)[1][0][1]
        return {
            int(about["id"]): (about["name"], [field for field, _ in parts if "name" in field])
            for about, parts in classes
        }

    def read_pools(self, cursor):
        for _ in range(cursor.number()):
            type_id = cursor.number()
            pool = self.pools[self.types[type_id][0].rpartition(".")[2]]
            for _ in range(cursor.number()):
                key = cursor.number()
                pool[key] = self.read_value(cursor, type_id)

    def read_field(self, cursor, field):
        type_id = int(field["class"])
        if "dimension" in field:
            return [self.read_value(cursor, type_id) for _ in range(cursor.number())]
        return cursor.number() if "constantPool" in field else self.read_value(cursor, type_id)

    def read_value(self, cursor, type_id):
        name, fields = self.types[type_id]
        if fields:
            return {field["name"]: self.read_field(cursor, field) for field in fields}
        return cursor.string() if name == "java.lang.String" else cursor.number()

    def method_name(self, key):
        method = self.pools["Method"][key]
        symbols = (self.pools["Class"][method["type"]]["name"], method["name"])
        return "::".join(self.pools["Symbol"][symbol]["string"] for symbol in symbols)


def read_chunks(path):
    data = path.read_bytes()
    position = 0
    while position < len(data):
        size = struct.unpack_from(">q", data, position + 8)[0]
        yield Chunk(data[position : position + size])
        position += size
