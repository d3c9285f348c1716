# Type a line, pick what you meant, read the answer.
# `--server=URL` names the server. Each `--say=LINE` is said with its first option, and then the program ends.
extends VBoxContainer

var _server := "ws://127.0.0.1:8765"
var _lines := []
var _is_scripted := false


func _ready() -> void:
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--server="):
			_server = argument.trim_prefix("--server=")
		elif argument.begins_with("--say="):
			_lines.append(argument.trim_prefix("--say="))
			_is_scripted = true
	$Tableside.open(_server)


func _start() -> void:
	$Line.grab_focus()
	_perform(yield($Tableside.request("start"), "completed"))


func _stop() -> void:
	_write("No connection to %s." % _server)
	if _is_scripted:
		get_tree().quit(1)


func _hear(line: String) -> void:
	$Line.clear()
	var page = yield($Tableside.request("hear", {"alternatives": [line]}), "completed")
	_show_options(page.options if page else [])
	if _is_scripted and page and page.options:
		_choose(page.options[0])
	elif _is_scripted:
		get_tree().quit(1)


func _choose(option: Dictionary) -> void:
	_show_options([])
	_write("you: " + option.text)
	_perform(yield($Tableside.request("choose", {"rank": option.rank}), "completed"))


func _perform(result) -> void:
	for move in result.moves if result else []:
		_write("%s: %s" % [move.actor, move.say if move.has("say") else "(%s)" % move["do"]])
	if result and result.has("over"):
		_write("The end.")
	if _lines:
		_hear(_lines.pop_front())
	elif _is_scripted:
		get_tree().quit()


func _show_options(options: Array) -> void:
	for button in $Options.get_children():
		button.queue_free()
	for option in options:
		var button := Button.new()
		button.text = option.text
		button.connect("pressed", self, "_choose", [option])
		$Options.add_child(button)


func _write(line: String) -> void:
	print(line)
	$Transcript.add_text(line + "\n")
