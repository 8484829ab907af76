(** The midpoints of adjacent values represent every threshold. *)

From Puretree Require Export Splits.
From Coq Require Export Sorted.

Fixpoint insert (v : Z) (l : list Z) : list Z :=
  match l with
  | [] => [v]
  | w :: tail => match (v ?= w)%Z with Lt => v :: l | Eq => l | Gt => w :: insert v tail end
  end.

(** The distinct values of a column among these rows, in ascending order. *)
Definition present (c : nat) (rows : list row) : list Z :=
  fold_right insert [] (map (value c) rows).

Fixpoint midpoints (l : list Z) : list Q :=
  match l with
  | v :: (w :: _) as tail => ((v + w) # 2) :: midpoints tail
  | _ => []
  end.

Lemma in_insert u v l : In u (insert v l) <-> v = u \/ In u l.
Proof.
  induction l as [| w l]; simpl; [easy |].
  destruct (Z.compare_spec v w); simpl; intuition congruence.
Qed.

Lemma insert_sorted v l : StronglySorted Z.lt l -> StronglySorted Z.lt (insert v l).
Proof.
  induction 1 as [| w l Hl IH Hw]; simpl; [repeat constructor |].
  destruct (Z.compare_spec v w); repeat constructor; auto; rewrite Forall_forall in *; intros u Hu.
  - specialize (Hw u Hu). lia.
  - apply in_insert in Hu as [<- |]; auto.
Qed.

Lemma present_sorted c rows : StronglySorted Z.lt (present c rows).
Proof. induction rows; [constructor | now apply insert_sorted]. Qed.

Lemma in_present c rows v : In v (present c rows) <-> In v (map (value c) rows).
Proof. unfold present. induction rows; simpl; [| rewrite in_insert]; tauto. Qed.

Lemma value_present c rows x : In x rows -> In (value c x) (present c rows).
Proof. rewrite in_present. apply in_map. Qed.

Lemma midpoints_above v l t :
  StronglySorted Z.lt (v :: l) -> In t (midpoints (v :: l)) -> (inject_Z v < t)%Q.
Proof.
  revert v. induction l as [| w l IH]; [easy |].
  intros v [Hl Hv%Forall_inv]%StronglySorted_inv [<- | Ht].
  - unfold Qlt. simpl. lia.
  - apply Qlt_trans with (inject_Z w); [now rewrite <- Zlt_Qlt | auto].
Qed.

Lemma midpoints_sorted l : StronglySorted Z.lt l -> StronglySorted Qlt (midpoints l).
Proof.
  induction 1 as [| v [| w l] Hl IH Hv]; constructor; [easy |].
  apply Forall_inv in Hv. apply Forall_forall. intros t Ht.
  apply Qlt_trans with (inject_Z w); [unfold Qlt; simpl; lia | eauto using midpoints_above].
Qed.

Lemma at_most_spec v t : reflect (v * Zpos (Qden t) <= Qnum t)%Z (Qle_bool (inject_Z v) t).
Proof. unfold Qle_bool. simpl. rewrite Z.mul_1_r. apply Z.leb_spec0. Qed.

(** A threshold with values on both sides partitions the values as some midpoint does. *)
Lemma midpoints_cover l t low high :
  StronglySorted Z.lt l -> In low l -> In high l ->
  Qle_bool (inject_Z low) t = true -> Qle_bool (inject_Z high) t = false ->
  exists m, In m (midpoints l) /\
    forall v, In v l -> Qle_bool (inject_Z v) m = Qle_bool (inject_Z v) t.
Proof.
  intros Hsorted. revert low. induction Hsorted as [| v l Hl IH Hv]; [easy |].
  intros low Hlow Hhigh Blow Bhigh. rewrite Forall_forall in Hv.
  assert (v * Zpos (Qden t) <= Qnum t)%Z as Bv.
  { destruct (at_most_spec low t); [| easy]. destruct Hlow as [<- | Hlow%Hv]; nia. }
  destruct Hhigh as [<- | Hhigh]; [now destruct (at_most_spec v t) |].
  destruct l as [| w l]; [easy |]. pose proof (Hv w (in_eq _ _)) as Hvw.
  destruct (Qle_bool (inject_Z w) t) eqn:Bw.
  - destruct (IH w) as (m & Hm & Hsame); auto using in_eq. exists m. split; [now right |].
    intros u [<- | Hu]; [| auto]. rewrite <- (Hsame w (in_eq _ _)) in Bw.
    destruct (at_most_spec w m), (at_most_spec v m), (at_most_spec v t); easy || nia.
  - exists ((v + w) # 2). split; [now left |]. intros u Hu.
    assert (u = v \/ w <= u)%Z.
    { apply StronglySorted_inv in Hl as [_ Hw]. rewrite Forall_forall in Hw.
      destruct Hu as [| [| Hu%Hw]]; lia. }
    destruct (at_most_spec w t), (at_most_spec u t), (at_most_spec u ((v + w) # 2));
      simpl in *; easy || nia.
Qed.
