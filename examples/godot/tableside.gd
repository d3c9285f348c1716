# A connection to `tableside serve --listen`, for Godot 3. Copy this file into your game.
#
#	var page = yield($Tableside.request("hear", {"alternatives": ["hello"]}), "completed")
extends Node

signal opened
signal closed
signal refused(message)
signal replied(reply)

var _socket := WebSocketClient.new()
var _last_id := 0


func open(url: String) -> void:
	_socket.connect("connection_established", self, "_on_opened")
	_socket.connect("connection_error", self, "_on_closed")
	_socket.connect("connection_closed", self, "_on_closed")
	_socket.connect("data_received", self, "_on_data")
	if _socket.connect_to_url(url) != OK:
		_on_closed()


# Completes with the method's result, or with null after `refused`.
func request(method: String, params := {}):
	_last_id += 1
	var id := _last_id
	var message := {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
	_socket.get_peer(1).put_packet(to_json(message).to_utf8())
	var reply = yield(self, "replied")
	while reply.id != id:
		reply = yield(self, "replied")
	if reply.has("error"):
		emit_signal("refused", reply.error.message)
	return reply.get("result")


func _process(_delta: float) -> void:
	_socket.poll()


func _on_opened(_protocol: String) -> void:
	emit_signal("opened")


func _on_closed(_was_clean := false) -> void:
	emit_signal("closed")


func _on_data() -> void:
	emit_signal("replied", parse_json(_socket.get_peer(1).get_packet().get_string_from_utf8()))
